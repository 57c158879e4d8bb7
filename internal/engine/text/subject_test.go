package text

import (
	"slices"
	"testing"
)

func TestAChoreNamesNothingElse(t *testing.T) {
	for request, want := range map[string]bool{
		"Fix the lint errors": true, "Update the changelog and bump the version": true, "Address PR review comments": true,
		"Regenerate the lockfile": true, "add a test for this": true,
		"Retry push notifications for a product review": false, "Pin the Node version": false,
		"Refresh the push notification token before APNS expiry on Android too": false,
	} {
		if IsChore(SearchTerms(request)) != want {
			t.Errorf("%q: want %t", request, want)
		}
	}
}

func TestWhatNamesASubject(t *testing.T) {
	for said, want := range map[string]bool{
		"B": false, "approved": false, "CI failed again": false, "yes, go on": false, "commit and open a PR": false,
		"And dingo fences?": true, "修复登录页面的验证码": true,
	} {
		if NamesSubject(said) != want {
			t.Errorf("%q: want %t", said, want)
		}
	}
}

func TestAPluralAcronymIsItsSingular(t *testing.T) {
	stem := func(word string) string { return SearchTerms(word)[0].Stem }
	for plural, singular := range map[string]string{"MVPs": "MVP", "CPUs": "cpu", "llms": "LLM", "PRs": "PR", "SDKs": "SDK", "APIs": "API", "GPUs": "GPU"} {
		if stem(plural) != stem(singular) {
			t.Errorf("%s gives %q, and %s %q", plural, stem(plural), singular, stem(singular))
		}
	}
	for word, other := range map[string]string{"https": "http", "scss": "scs", "DNS": "DN"} {
		if stem(word) == stem(other) {
			t.Errorf("%s is taken for a plural", word)
		}
	}
}

func TestSentencesLeaveOutCode(t *testing.T) {
	got := Sentences("It hangs. The pool is\nfull.\n```\npool.Close()\n```\n- Raise it")
	if want := []string{"It hangs.", "The pool is full.", "- Raise it"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
