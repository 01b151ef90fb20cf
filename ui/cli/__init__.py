"""The command line. Commands import heavy things late, so that --help is quick."""
