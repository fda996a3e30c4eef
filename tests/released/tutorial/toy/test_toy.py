# toy/test_toy.py
from mnema.testing.conformance import Conformance


class TestToy(Conformance):
    name = "toy"
