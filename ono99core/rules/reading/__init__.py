"""From a file or text to the models, with every problem located."""
