# shellcheck shell=bash
# Installing and building, for the scripts that source this file. Standard output stays the caller's.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${PLAYOUT_BUILD_DIR:-$root/build}
[[ $build == /* ]] || build=$PWD/$build
# shellcheck disable=SC2034 # for the scripts
cores=$(nproc)
# Debian's python3-* packages belong to this interpreter, whichever comes first on the PATH.
python=/usr/bin/python3
[[ -x $python ]] || python=python3

say() {
    printf '%s\n' "$*" >&2
}

die() {
    say "${0##*/}: $*"
    exit 1
}

# packages_for PURPOSE...
packages_for() {
    local purpose
    for purpose; do
        sed -n "s/^$purpose: *//p" "$root/tools/packages.txt" | tr -s ' ' '\n' | grep . ||
            die "tools/packages.txt has no purpose '$purpose'"
    done
}

# Prints those of its arguments that are not installed, without their "?". Any gnuplot will do.
missing_among() {
    local installed package
    installed=$(dpkg-query -W -f '<${db:Status-Status} ${Package}>' "${@%\?}" 2>/dev/null || true)
    for package in "${@%\?}"; do
        if [[ $package == gnuplot-* ]] && command -v "${PLAYOUT_GNUPLOT:-gnuplot}" >/dev/null; then
            continue
        fi
        [[ $installed == *"<installed $package>"* ]] || echo "$package"
    done
}

is_offered() {
    [[ $(LC_ALL=C apt-cache policy "$1") == *"Candidate: "[0-9]* ]]
}

# can_be_root [SUDO-OPTION...]
can_be_root() {
    (($(id -u) == 0)) || { command -v sudo >/dev/null && sudo "$@" true 2>/dev/null; }
}

apt_as_root() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@")
    (($(id -u) == 0)) || command=(sudo "${command[@]}")
    quietly "${command[@]}" </dev/null
}

# Fails sooner than remove a package that is in the way.
apt_install() {
    say "Installing $*"
    apt_as_root install -y --no-remove --no-install-recommends "$@"
}

install_required() {
    can_be_root || die "packages are missing. As root, run: apt-get install $*"
    say "Packages are missing; updating apt's lists"
    apt_as_root update || say "Some package lists could not be updated; trying those at hand."
    apt_install "$@" || die "could not install: $*"
}

# Neither asks for a password nor fails.
install_optional() {
    local package offered=()
    for package; do
        if is_offered "$package"; then offered+=("$package"); fi
    done
    ((${#offered[@]})) || return 0
    if can_be_root -n; then
        apt_install "${offered[@]}" || say "Going on without: ${offered[*]}"
    elif [[ ! -e $build/CMakeCache.txt ]]; then
        say "Going on without optional packages. To add them, as root: apt-get install ${offered[*]}"
    fi
}

# install_packages PURPOSE...
install_packages() {
    local listed required=() optional=()
    listed=$(packages_for "$@" | sort -u)
    if ! command -v apt-get >/dev/null; then
        [[ -e $build/CMakeCache.txt ]] ||
            say "This is not Debian or Ubuntu. Install the equivalents of: ${listed//$'\n'/ }"
        return 0
    fi
    mapfile -t required < <(grep -v '?$' <<<"$listed")
    mapfile -t optional < <(grep '?$' <<<"$listed")
    mapfile -t required < <(missing_among "${required[@]}")
    mapfile -t optional < <(missing_among "${optional[@]}")
    if ((${#required[@]})); then install_required "${required[@]}"; fi
    install_optional "${optional[@]}"
}

# Runs a command, and shows its output only if it fails, without Ninja's lines of progress.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    sed -E '/^\[[0-9]+\/[0-9]+\] /d' <<<"$output" >&2
    return 1
}

# configure [CMAKE-OPTION...]. A folder that is already configured keeps its generator and options.
# shellcheck disable=SC2120 # the options may be left out
configure() {
    local generator="Unix Makefiles"
    if command -v ninja >/dev/null; then generator=Ninja; fi
    CMAKE_GENERATOR=$generator quietly cmake -S "$root" -B "$build" "$@"
}
