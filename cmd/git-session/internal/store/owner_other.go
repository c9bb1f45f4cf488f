//go:build !unix

package store

import "os"

func ownerToKeep(*os.Root) *owner { return nil }
