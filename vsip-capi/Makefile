# make install PREFIX=DIR builds the C VSIPL and VSIPL++ library with cargo, and installs it. DESTDIR stages it.

PREFIX ?= /usr/local
CARGO ?= cargo
CARGO_TARGET_DIR ?= $(CURDIR)/../target

# Paths reach the shell as variables, so that any character may be in them.
export PREFIX DESTDIR CARGO_TARGET_DIR

.PHONY: all install

all:
	$(CARGO) rustc --release --locked --lib --crate-type cdylib --crate-type staticlib

install: all
	@sh install.sh "$$CARGO_TARGET_DIR/release" "$$($(CARGO) pkgid | sed 's/.*[#@]//')"
