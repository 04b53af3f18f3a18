"""One against one, by the rules under which the open recordings of real people were made."""
