package speak

// Conversations holds what plugins/conversations/fit prints, which says how to run it. The
// second line is set by hand: the labels count a repeated chore as a need, and hold few questions.
var Conversations = Weights{
	Bias: -3.56, Margin: 0.78, Lead: 0.81, Length: 0.38, Opening: 1.31, Hints: 0.85,
	Chore: -4, Questioned: -1,
}

// Commits is set by hand, since commits have no labels. A long prompt is mostly pasted, and a
// commit's subject says what was done, so that to repeat it means much.
var Commits = Weights{
	Bias: -2.4, Found: 1, Lead: 1, Title: 3.4, Length: -0.6, Opening: 0.7, Hints: 1.3,
	Chore: -20, Asked: 1.2, Questioned: -1.2,
}
