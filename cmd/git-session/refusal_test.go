package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
)

// A hosted agent's proxy answers 403 to the push of any ref but its branch.
func TestForbiddenNotesAreARefusal(t *testing.T) {
	t.Parallel()
	w := newWorld(t, t.TempDir(), "a")
	gitPath, err := exec.LookPath("git")
	w.check(err)
	backend := &cgi.Handler{Path: gitPath, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + w.root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=dev"}}
	proxy := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if strings.HasSuffix(request.URL.Path, "receive-pack") && bytes.Contains(body, []byte("refs/notes/")) {
			response.WriteHeader(http.StatusForbidden)
			return
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
		backend.ServeHTTP(response, request)
	}))
	defer proxy.Close()

	out := w.sh("a", "git remote set-url origin "+proxy.URL+`/origin.git; git session tried 'A dead end'
		git session end -m Done --next More; git session sync; echo "sync exits $?"; git show origin/main:HANDOFF.md`)
	for _, want := range []string{"origin refused the notes: HTTP 403", "sync exits 1", "\n- A dead end\n"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}
