"""One sitting at a keyboard: its log, its view and its coach."""
