package shell

// Unwrap takes the wrappers off one command, for a caller that walks a line
// itself. If what is left only runs shell text, that text is script.
func Unwrap(args []string) (c Command, script string) {
	if c = unwrap(Command{Args: args}); len(c.Args) > 0 {
		script, _ = inlineScript(c)
	}
	return c, script
}
