"""The public functions, which `import kotokura` gives. Each checks its arguments and delegates.

A function imports what is heavy only when it is called, and after its arguments have passed.
"""
