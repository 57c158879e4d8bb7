package sdk_test

import (
	"context"
	"fmt"

	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/text"
)

// A whole probe: this is the body of its main function.
func ExampleServe() {
	runbooks := map[string]string{
		"Rotate the signing keys":   "https://wiki.example.com/rotate-keys",
		"Restore a database backup": "https://wiki.example.com/restore",
	}
	sdk.Serve(sdk.Probe{
		Name:        "runbooks",
		Description: "the team's runbooks",
		Query: func(_ context.Context, q sdk.Query) (res sdk.Result, _ error) {
			for title, url := range runbooks {
				res.Add(sdk.Crumb{Title: title, Location: url}, q.Score(title))
			}
			return res, nil
		},
	})
}

// Score every item and add it. Those that share no word with the query drop out.
func ExampleResult_Add() {
	q := sdk.Query{Terms: text.Terms("why do webhooks keep retrying?")}
	var res sdk.Result
	for _, title := range []string{"Webhook retry policy", "Holiday calendar"} {
		res.Add(sdk.Crumb{Title: title}, q.Score(title))
	}
	for _, c := range res.Crumbs {
		fmt.Println(c.Title)
	}
	// Output: Webhook retry policy
}

// Set the defaults, then lay the user's table from config.toml over them.
func ExampleScope_Decode() {
	scope := sdk.Scope{Settings: []byte(`{"depth": 50}`)}
	settings := struct {
		File  string `json:"file"`
		Depth int    `json:"depth"`
	}{File: "TODO.md", Depth: 500}
	err := scope.Decode(&settings)
	fmt.Println(settings.File, settings.Depth, err)
	// Output: TODO.md 50 <nil>
}

// A layer that spans projects asks before it shows another project's memory.
func ExampleScope_AllowsOther() {
	scope := sdk.Scope{ExcludeProjects: []string{"client-*"}}
	fmt.Println(scope.AllowsOther("billing"), scope.AllowsOther("Client-Acme"))
	// Output: true false
}

// An absent layer names the path that would reveal it, so the host need not
// start the probe again until that path appears.
func ExampleFileLayer() {
	layer, _ := sdk.FileLayer("/no/such/TODO.md")
	fmt.Println(layer.Present, layer.Watch)
	// Output: false [/no/such/TODO.md]
}
