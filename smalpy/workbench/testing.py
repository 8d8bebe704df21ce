"""Running an assignment's tests."""


class Testing:
    pass
