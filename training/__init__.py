"""The recipes behind the weights that wsddb ships."""
