package adapter

// adoptOrphans has no counterpart on macOS.
func adoptOrphans() {}
