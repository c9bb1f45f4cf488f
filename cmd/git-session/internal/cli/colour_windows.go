package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableColour reports whether a console takes escape sequences, which it does only when told to.
func enableColour(console *os.File) bool {
	var mode uint32
	handle := windows.Handle(console.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil && windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
