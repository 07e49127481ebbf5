import sys

from bayesat import _native

_native.main(sys.argv[1:])
