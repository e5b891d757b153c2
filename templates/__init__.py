"""The Jinja templates. Installed, this folder is the package `opgen.templates`."""
