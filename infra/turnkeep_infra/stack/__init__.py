"""The local stack: real servers, installed once and supervised, with no Docker and no root."""
