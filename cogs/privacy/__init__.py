"""`/privacy`: download your data, delete it, or take a break."""
