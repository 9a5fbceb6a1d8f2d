"""Long jobs that can be resumed and spread over machines."""
