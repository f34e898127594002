#!/bin/sh
# install.sh BUILT VERSION: installs the headers and the libraries in BUILT under $DESTDIR$PREFIX.
set -eu
built=$1 version=$2
case $PREFIX in
  /*) prefix=$PREFIX ;;
  *) prefix=$PWD/$PREFIX ;;
esac
root=${DESTDIR:-}$prefix
mkdir -p "$root/include/vsip/impl" "$root/lib/pkgconfig" "$root/lib/cmake/vsip"

# Renames each file into place, so that it is whole or as it was, even for a program that is running.
place() {
  cat >"$root/$2.new"
  chmod "$1" "$root/$2.new"
  mv -f "$root/$2.new" "$root/$2"
  printf 'installed %s\n' "$root/$2"
}

for header in include/vsip.h include/vsip/*.hpp include/vsip/impl/*.hpp; do
  place 644 "$header" <"$header"
done
place 644 lib/cmake/vsip/vsip-config.cmake <cmake/vsip-config.cmake
sed "s/@VERSION@/$version/" cmake/vsip-config-version.cmake.in | place 644 lib/cmake/vsip/vsip-config-version.cmake
place 755 lib/libvsip.so <"$built/libvsip_capi.so"
place 644 lib/libvsip.a <"$built/libvsip_capi.a"
place 644 lib/pkgconfig/vsip.pc <<END
prefix=$(printf '%s\n' "$prefix" | sed 's/[[:space:]"#'\''\\]/\\&/g')
includedir=\${prefix}/include
libdir=\${prefix}/lib

Name: vsip
Description: C VSIPL and VSIPL++ on fused CUDA kernels or a SIMD CPU backend
Version: $version
Cflags: -I\${includedir}
Libs: -L\${libdir} -Wl,-rpath,\${libdir} -lvsip -lm
Libs.private: -lpthread -ldl
END
