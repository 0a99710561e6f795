"""What each site becomes, in a syntax tree or in source text."""
