# This stands in for a shim of the folder $shims. It finds the program that the shim
# would start in the home folder, and starts that one in the working directory.
# shellcheck shell=sh disable=SC2154
name=${0##*/}

# A manager looks on PATH for the system's version, and must not find a stand-in there.
plain_path='' next='' is_past=''
set -f
IFS=:
for dir in $PATH; do
	[ -e "$dir/.stand-in" ] || plain_path=$plain_path${plain_path:+:}$dir
	if [ -n "$is_past" ] && [ -z "$next" ] && [ -x "$dir/$name" ]; then
		next=$dir/$name
	fi
	[ "$dir" != "$shims" ] || is_past=yes
done
unset IFS

ask() {
	cd "${HOME:-/}" || cd / || return
	PATH=$plain_path
	case $name in
	python | python[0-9] | python[0-9].[0-9] | python[0-9].[0-9][0-9] | pypy | pypy3)
		"$shims/$name" -c 'import sys; print(sys.executable)' ;;
	node | bun) "$shims/$name" -p process.execPath ;;
	deno) "$shims/$name" eval 'console.log(Deno.execPath())' ;;
	ruby) "$shims/$name" -rrbconfig -e 'print RbConfig.ruby' ;;
	perl) "$shims/$name" -e "print \$^X" ;;
	php) "$shims/$name" -r 'echo PHP_BINARY;' ;;
	*) PATH=$PATH:$shims/../bin "$manager" which "$name" ;;
	esac
}

program=$(ask </dev/null 2>/dev/null)
case $program in
/*) [ -x "$program" ] || program=$next ;;
*) program=$next ;;
esac
if [ -z "$program" ]; then
	echo "$shims/$name gives no program in your home folder, and a project may not choose one; set a global version" >&2
	exit 127
fi
exec "$program" "$@"
