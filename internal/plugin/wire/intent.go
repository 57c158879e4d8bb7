package wire

import (
	"time"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/history/past"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// Millis converts a time for the wire, where 0 stands for none.
func Millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// TimeFrom is the reverse of Millis.
func TimeFrom(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}

// TermsFrom is the reverse of Terms.
func TermsFrom(terms []*pb.Term) (out []text.Term) {
	for _, t := range terms {
		out = append(out, text.Term{Text: t.GetText(), Stem: t.GetStem(), Weight: t.GetWeight(), Position: int(t.GetPosition())})
	}
	return out
}

// Period converts a period for the wire.
func Period(p past.Period) *pb.Period {
	return &pb.Period{SinceUnixMs: Millis(p.Since), UntilUnixMs: Millis(p.Until), AnyYear: p.AnyYear}
}

// PeriodFrom is the reverse of Period.
func PeriodFrom(p *pb.Period) past.Period {
	return past.Period{Since: TimeFrom(p.GetSinceUnixMs()), Until: TimeFrom(p.GetUntilUnixMs()), AnyYear: p.GetAnyYear()}
}

// Intent converts an intent for the wire.
func Intent(in past.Intent) *pb.Intent {
	return &pb.Intent{
		NowUnixMs: Millis(in.Now), Question: in.Question, Asks: in.Asks, Hints: in.Hints, Recap: in.Recap, Chore: in.Chore,
		Period: Period(in.Period), Keys: in.Keys, Subject: Terms(in.Subject),
	}
}

// IntentFrom is the reverse of Intent. A request with none, such as a test's, asks for its
// terms and nothing else.
func IntentFrom(q *pb.QueryRequest) past.Intent {
	in := q.GetIntent()
	if in.GetNowUnixMs() == 0 {
		return past.Intent{Now: time.Now(), Subject: TermsFrom(q.GetTerms())}
	}
	return past.Intent{
		Now: TimeFrom(in.GetNowUnixMs()), Question: in.GetQuestion(), Asks: in.GetAsks(), Hints: in.GetHints(), Recap: in.GetRecap(), Chore: in.GetChore(),
		Period: PeriodFrom(in.GetPeriod()), Keys: in.GetKeys(), Subject: TermsFrom(in.GetSubject()),
	}
}
