"""The public functions, which `import kotokura` gives. Each checks its arguments and delegates.

Every command and worker process imports these modules, so they import heavy ones only when called.
"""
