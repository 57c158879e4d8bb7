// Command nothing is the cost of starting any Go program.
package main

func main() {}
