"""What the commands share: options, printing, progress and the error boundary."""
