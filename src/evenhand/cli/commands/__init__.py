"""One module a command, named after it. Each defines `command`."""
