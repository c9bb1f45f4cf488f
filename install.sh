#!/bin/sh
# Installs git-session, its man page and its shell completions.
set -eu

usage() {
	cat <<'END'
usage: [PREFIX=DIR] install.sh [GIT-URL]   install, by default under ~/.local
       [PREFIX=DIR] install.sh --uninstall
       install.sh --dist [DIR]             build release archives, by default in dist;
                                           TARGETS="linux/amd64 ..." chooses some

With no URL it installs what lies beside it: the binary of a release archive,
or else the source of a checkout, which needs Go.
END
}

fail() {
	echo "install.sh: error: $1" >&2
	echo "install.sh: hint: $2" >&2
	exit 1
}

prefix=${PREFIX:-$HOME/.local}
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
program=git-session
case $(uname -s) in MINGW* | MSYS* | CYGWIN*) program=git-session.exe ;; esac

# Each line is a file under the prefix, and the arguments that print it.
extras='share/man/man1/git-session.1 help --man
share/bash-completion/completions/git-session completion bash
share/zsh/site-functions/_git-session completion zsh
share/fish/vendor_conf.d/git-session.fish completion fish'

# On Windows, git opens this page for --help.
html_page() { echo "$(git --html-path)/git-session.html"; }

version_of() {
	git -C "$1" describe --tags --always --dirty 2>/dev/null || echo dev
}

# build SOURCE OUTPUT makes a static binary.
build() {
	command -v go >/dev/null || fail "Go is needed to build from source" "install Go 1.26 or newer, or run the install.sh of a release archive"
	[ -f "$1/cmd/git-session/main.go" ] || fail "$1 holds no git-session source" "run install.sh from a checkout, or give it a git URL"
	CGO_ENABLED=0 go -C "$1" build -trimpath -ldflags "-s -w -X main.version=$(version_of "$1")" -o "$2" ./cmd/git-session
}

install_from() {
	binary=$scratch/$program
	if [ -n "$1" ]; then
		git clone --quiet -- "$1" "$scratch/source" || fail "cannot clone $1" "check the URL"
		build "$scratch/source" "$binary"
	elif [ -f "$here/$program" ] && [ ! -f "$here/go.mod" ]; then
		cp "$here/$program" "$binary"
	else
		build "$here" "$binary"
	fi
	chmod 755 "$binary"
	mkdir -p "$prefix/bin" || fail "cannot write under $prefix" "choose another place: PREFIX=DIR $0"
	prefix=$(CDPATH='' cd -- "$prefix" && pwd)

	# A rename replaces a binary that is running, and the old one stays if the new one fails.
	staging=$(mktemp -d "$prefix/bin/.git-session.XXXXXX") || fail "cannot write in $prefix/bin" "choose another place: PREFIX=DIR $0"
	trap 'rm -rf "$scratch" "$staging"' EXIT
	cp "$binary" "$staging"
	"$staging/$program" version >/dev/null || fail "the binary does not run on this machine" "use the archive for $(uname -sm)"
	mv -f "$staging/$program" "$prefix/bin/$program"
	echo "$extras" | while read -r file command argument; do
		mkdir -p "$(dirname "$prefix/$file")"
		"$prefix/bin/$program" "$command" "$argument" >"$prefix/$file"
	done

	if [ "$program" = git-session.exe ] && ! "$prefix/bin/$program" help --html 2>/dev/null >"$(html_page)"; then
		echo "For git session --help, run this as an administrator: git session help --html >'$(html_page)'"
	fi 2>/dev/null

	installed=$(PATH="$prefix/bin:$PATH" git session version) || fail "git does not find it" "install git 2.31 or newer"
	echo "Installed $installed in $prefix/bin"
	found=$(command -v "$program" || true)
	if [ "$found" != "$prefix/bin/$program" ]; then
		echo "Your PATH ${found:+finds $found first, and }does not lead there. Add this to your shell's profile:"
		echo "  export PATH=\"$prefix/bin:\$PATH\""
	fi
}

uninstall() {
	rm -f "$prefix/bin/$program"
	[ "$program" != git-session.exe ] || rm -f "$(html_page)" || true
	echo "$extras" | while read -r file _; do rm -f "$prefix/$file"; done
	rm -rf "${XDG_STATE_HOME:-$HOME/.local/state}/git-session" # the list for --everywhere
	echo "Removed git-session from $prefix. Repositories keep their records."
}

dist() {
	mkdir -p "$1"
	out=$(CDPATH='' cd -- "$1" && pwd)
	version=$(version_of "$here")
	for target in ${TARGETS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64}; do
		os=${target%/*} arch=${target#*/} suffix=
		[ "$os" != windows ] || suffix=.exe
		name=git-session-$version-$os-$arch
		mkdir "$scratch/$name"
		(export GOOS="$os" GOARCH="$arch" && build "$here" "$scratch/$name/git-session$suffix")
		cp "$here/install.sh" "$here/README.md" "$scratch/$name"
		tar -C "$scratch" -czf "$out/$name.tar.gz" "$name"
	done
	sum='shasum -a 256'
	if command -v sha256sum >/dev/null; then sum=sha256sum; fi
	(cd "$out" && $sum "git-session-$version"-*.tar.gz | tee SHA256SUMS)
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
case ${1:-} in
-h | --help) usage ;;
--uninstall) uninstall ;;
--dist) dist "${2:-dist}" ;;
-*) usage >&2 && exit 2 ;;
*) install_from "${1:-}" ;;
esac
