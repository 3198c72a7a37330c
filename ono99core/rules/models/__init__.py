"""What a ruleset can say: its checked, immutable form, with effects and expressions."""
