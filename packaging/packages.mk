# Packages, in build/dist; the top Makefile includes this.
# make wheel  the Python package, with its shared libraries inside
# make deb    the program, both libraries and the manual, for Debian or Ubuntu

PYTHON ?= /usr/bin/python3
DIST := $(BUILD)/dist
PYTHON_SOURCE := $(sort $(wildcard python/tco/*.py)) python/tco/py.typed

.PHONY: wheel deb

# For the tests: the package over the library as it was built. With this folder in PYTHONPATH, it needs no install.
$(BUILD)/python: $(PYTHON_SOURCE) $(BUILD)/libtco-commands.so
	$(call say,GEN) rm -rf $@ && mkdir -p $@/tco/lib && cp $(PYTHON_SOURCE) $@/tco && \
	    ln -s ../../../libtco-commands.so $@/tco/lib

# Installs under the folder $(1)/usr, with the settings $(2). A package is never made without Parquet.
stage = $(SUBMAKE) -s parquet && rm -rf $(1) && mkdir -p $(DIST) && \
    $(SUBMAKE) -s install PREFIX=/usr DESTDIR="$(abspath $(1))" $(2)

wheel:
	@.ci/packages build wheel
	@+$(call stage,$(BUILD)/wheel-stage)
	@$(PYTHON) -B packaging/make_wheel.py $(VERSION) $(BUILD)/wheel-stage/usr $(DIST)
	@rm -rf $(BUILD)/wheel-stage

deb:
	@.ci/packages build deb
	@+$(call stage,$(BUILD)/deb-stage/debian/tco,LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) \
	    ZSH_COMPLETION=/usr/share/zsh/vendor-completions/_tco)
	@packaging/make_deb.sh $(VERSION) $(ABI) $(BUILD)/deb-stage $(DIST)
	@rm -rf $(BUILD)/deb-stage
