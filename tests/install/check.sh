#!/bin/sh
# check.sh CHECK BUILD_FOLDER: tries ptosim as a user gets it, in a folder that it then deletes.
# CC, CFLAGS and CMAKE come from the environment.
set -eux
check=$1
build=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$(dirname "$0")/sample" "$work"
cd "$work"
export XDG_CACHE_HOME="$work/cache"
prefix="$work/moved"

install_and_move() {
    "$CMAKE" --install "$build" --prefix "$work/first" >/dev/null
    mv first "$prefix"
    test -z "$(find "$prefix/include" -type l)"
}

build_sample() {
    "$CMAKE" -S sample -B sample-build "$@"
    "$CMAKE" --build sample-build --target sample --parallel "$(nproc)"
    sample-build/sample
}

run_command() {
    "$1/bin/ptosim" run sample/case.yaml
}

check_command() {
    install_and_move
    run_command "$prefix"
    test -f "$prefix/share/man/man1/ptosim.1"
}

check_find_package() {
    install_and_move
    build_sample -DCMAKE_PREFIX_PATH="$prefix"
}

check_pkg_config() {
    install_and_move
    PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name ptosim.pc)")
    export PKG_CONFIG_PATH
    # shellcheck disable=SC2046,SC2086
    "$CC" $CFLAGS sample/*.c $(pkg-config --cflags --libs ptosim) -o program
    ./program
}

# The library exports what the headers declare, and nothing else.
check_exports() {
    install_and_move
    library=$(find "$prefix" -name libptosim.so.0)
    readelf -d "$library" | grep 'SONAME.*\[libptosim\.so\.0\]'
    nm -D --defined-only --format=just-symbols "$library" | sort >exported
    cat "$prefix"/include/*/*.h | tr '\n' ' ' | grep -o '[^e] PTO_API [^(;#]*(' |
        grep -o '[A-Za-z0-9_]*($' | tr -d '(' | sort -u >declared
    diff declared exported
}

check_deb() {
    "$(dirname "$CMAKE")/cpack" --config "$build/CPackConfig.cmake" -B .
    for package in libglib libyaml libjansson libsleef libxxhash c-compiler; do
        dpkg-deb --field ptosim_*.deb Depends | grep "$package"
    done
    dpkg-deb --extract ptosim_*.deb root
    run_command root/usr
}

check_fetch_content() {
    "$(dirname "$CMAKE")/cpack" --config "$build/CPackSourceConfig.cmake" -B .
    test -z "$(tar -tf ptosim-*.tar.gz | grep -E '^[^/]*/(\.git|build[^/]*)/')"
    build_sample -DPTOSIM_ARCHIVE="$(echo "$work"/ptosim-*.tar.gz)"
}

"check_$check"
