package fanout

// ConfigProblems lists the mistakes in config.toml, given every probe's answer:
// only a probe knows its own keys.
func (p *Pool) ConfigProblems(answers []Answer) []error {
	keys := map[string][]string{}
	for _, a := range answers {
		if keys[a.Probe.Name] = nil; a.About != nil {
			keys[a.Probe.Name] = append([]string{}, a.About.GetSettings()...)
		}
	}
	checked := *p.Config
	checked.CheckProbes(keys)
	return checked.Problems
}
