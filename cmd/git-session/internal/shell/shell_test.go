package shell

import (
	"cmp"
	"strings"
	"testing"

	"git-session/cmd/git-session/internal/secret"
)

func TestWritesFiles(t *testing.T) {
	for line, want := range map[string]bool{
		`awk '$1 > 3' data.txt`:                  false,
		`grep -i "a > b" x 2>&1 >/dev/null`:      false,
		`go test ./... | tee /tmp/log`:           false,
		`[[ $a > $b ]] && echo rm`:               false,
		`git session note "rm a > b"`:            false,
		`sed -n '/-i/p' a`:                       false,
		`git apply --check a.patch`:              false,
		`cp a.go /tmp/`:                          false,
		`cd x && echo a >b`:                      true,
		"cat >a.go <<'END'\npackage a\nEND":      true,
		`perl -pi -e s/a/b/ x`:                   true,
		`git -C sub mv a b`:                      true,
		`bash -lc 'sed -i s/a/b/ x'`:             true,
		`CI=1 npx prettier --write .`:            true,
		`if ($x) { Get-Item "unbalanced quote }`: false,
	} {
		if got := Parse(line).WritesFiles(); got != want {
			t.Errorf("%s: %t", line, got)
		}
	}
}

func TestWithoutPrivateParts(t *testing.T) {
	for line, want := range map[string]string{
		`go test -run 'A|B' -count=1 ./...`:            `go test -run 'A|B' -count=1 ./...`,
		`mkdir -p out && git push -u origin main`:      `mkdir -p out && git push -u origin main`,
		`A=1 PGPASSWORD="a b" psql -c 'select 1'`:      `psql -c 'select 1'`,
		`export db=$(cat x); make`:                     `export db=[redacted]; make`,
		`env DB=hunter2 make`:                          `env DB=[redacted] make`,
		`mysql -uroot -phunter2 shop`:                  `mysql -uroot -p[redacted] shop`,
		`tool --password hunter2 --api-key=k -v`:       `tool --password [redacted] --api-key=[redacted] -v`,
		`curl -u me:hunter2 -H 'X-Api-Key: k' host`:    `curl -u [redacted] -H X-Api-Key:[redacted] host`,
		`curl -d '{"password":"hunter2"}' host`:        `curl -d [redacted] host`,
		`curl -d 'user=me&password=hunter2' host`:      `curl -d [redacted] host`,
		`psql 'host=x password=hunter2'`:               `psql [redacted]`,
		`isql 'Server=x;User Id=me;Pwd=hunter2;'`:      `isql [redacted]`,
		`echo hunter2 | docker login --password-stdin`: `echo [redacted] | docker login --password-stdin`,
		`printf '%s' hunter2 | sudo -S make`:           `printf [redacted] | sudo -S make`,
		`echo hello | sort -S 1M`:                      `echo hello | sort -S 1M`,
		`docker login -p hunter2 host`:                 `docker login -p [redacted] host`,
		`bash -c "TOKEN=hunter2 make test"`:            `bash -c 'make test'`,
		"cat >.env <<END\nDB=hunter2\nEND\nmake":       "cat >.env <<END\n…\nmake",
		`$env:DB="hunter2"; if ($x) { Start-Thing }`:   `$env:DB …`,
	} {
		if got := Parse(line).WithoutPrivateParts(); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func FuzzAnyLineIsRead(f *testing.F) {
	f.Add("A=$(B=1 c <<X\nx\nX\n) sh -c 'd --token e'")
	f.Fuzz(func(t *testing.T, line string) {
		script := Parse("SECRET=hunter2hunter2 true; " + line)
		_ = script.WritesFiles()
		if kept := script.WithoutPrivateParts(); strings.Contains(kept, "hunter2hunter2") && !strings.Contains(line, "hunter2") {
			t.Errorf("%q is kept", kept)
		}
	})
}

func TestMaskSecrets(t *testing.T) {
	for line, want := range map[string]string{
		`CGO_ENABLED=0 GOFLAGS=-mod=mod go test ./...`:  ``,
		`BYPASS=1 TOKEN=$CI_TOKEN tool --password "$P"`: ``,
		`tool --no-auth ./server`:                       ``,
		"sh <<END\nmake\nEND":                           ``,
		`if ($x) { Get-Item "unbalanced quote }`:        ``,
		`A=1 PGPASSWORD="a b c" psql`:                   `A=1 PGPASSWORD=[redacted] psql`,
		`env DB=shop DB_PASSWORD=hunter2 make`:          `env DB=shop DB_PASSWORD=[redacted] make`,
		`export API_KEY=hunter2; make`:                  `export API_KEY=[redacted]; make`,
		`mysql -uroot -phunter2 shop`:                   `mysql -uroot -p[redacted] shop`,
		`sh -c "CI=true tool --token hunter2"`:          `sh -c 'CI=true tool --token [redacted]'`,
		`psql postgres://app:hunter2@db/shop`:           `psql postgres://app:[redacted]@db/shop`,
	} {
		want = cmp.Or(want, line)
		if got := MaskSecrets(line, secret.Scanner{}); got != want || MaskSecrets(got, secret.Scanner{}) != got {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}
