package query

// SmallTalk reports whether there is nothing to ask a probe.
func (q Query) SmallTalk() bool { return len(q.Terms) == 0 && len(q.Links) == 0 }
