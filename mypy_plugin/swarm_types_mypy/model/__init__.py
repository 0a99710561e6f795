"""What the plugin knows: the definitions of each module, the lookup, and element types."""
