//go:build !unix

package local

import "os"

func ownerToKeep(*os.Root) *owner { return nil }
