//go:build fit

package main

import (
	"gonum.org/v1/gonum/mat"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/history/speak"
)

// fitted lists the weights that are learned. More of them did no better on projects left out.
func fitted(w *speak.Weights) []*float64 {
	return []*float64{&w.Bias, &w.Margin, &w.Lead, &w.Length, &w.Opening, &w.Hints}
}

// fit is logistic regression by Newton's method. The labels mark only some of the prompts that
// a crumb would help, so the bias is then raised until that share of prompts gets one.
func fit(examples []example, share float64) speak.Weights {
	const steps, ridge = 12, 1.0
	w := speak.Conversations
	weights := fitted(&w)
	current := mat.NewVecDense(len(weights), nil)
	for range steps {
		gradient, hessian := mat.NewVecDense(len(weights), nil), mat.NewSymDense(len(weights), nil)
		for i := 1; i < len(weights); i++ {
			gradient.SetVec(i, -ridge*current.AtVec(i))
			hessian.SetSym(i, i, ridge)
		}
		for _, e := range examples {
			if !e.matched {
				continue
			}
			x := features(e.Evidence)
			chance := score.Sigmoid(mat.Dot(x, current))
			miss := -chance
			if e.right {
				miss++
			}
			gradient.AddScaledVec(gradient, miss, x)
			hessian.SymRankOne(hessian, chance*(1-chance), x)
		}
		var step mat.VecDense
		if step.SolveVec(hessian, gradient) != nil {
			break
		}
		current.AddVec(current, &step)
	}
	for i, weight := range weights {
		*weight = current.AtVec(i)
	}
	const notch, most = 0.02, 5
	for ; w.Bias < most; w.Bias += notch {
		var sum tally
		if sum.add(examples, w); sum.spoken >= share*sum.prompts {
			break
		}
	}
	return w
}

// features gives what each fitted weight is multiplied by.
func features(e speak.Evidence) *mat.VecDense {
	var w speak.Weights
	var values []float64
	for _, weight := range fitted(&w) {
		*weight = 1
		values = append(values, w.Unasked(e).Sum())
		*weight = 0
	}
	return mat.NewVecDense(len(values), values)
}
