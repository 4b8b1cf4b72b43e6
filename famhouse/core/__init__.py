"""What every layer shares: options, the discovery of commands, resource limits and messages."""
