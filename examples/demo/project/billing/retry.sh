#!/bin/sh
# Prints the longest wait, in milliseconds, before attempt $1.
payment_retry_backoff() { echo $((200 << ($1 - 1))); }
