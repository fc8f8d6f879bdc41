"""The CSR type and every sparse product."""
