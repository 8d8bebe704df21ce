"""What the editor shows about a project: faults, colours, code and names."""


class Editing:
    pass
