"""The coordinator: keeps time, input, drawing, assets and saves in step with the stack."""
