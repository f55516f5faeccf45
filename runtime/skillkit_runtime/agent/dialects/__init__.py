"""The action syntaxes and coordinate frames that GUI models were trained on."""
