package mask

// Conversation masks the entries of one conversation, in order. The zero value is ready
// to use. It is not safe for concurrent use.
type Conversation struct{}

// Message is like the function [Message].
func (c *Conversation) Message(text, before string) string { return Message(text, before) }

// Command is like the function [Command].
func (c *Conversation) Command(text string) string { return Command(text) }
