"""Say what a run did."""
