"""A FastAPI service. In this folder, run `python main.py`, or check it with `python -m mypy .`.

It needs fastapi, httpx2, sqlalchemy[asyncio] and aiosqlite.
"""

from fastapi.testclient import TestClient
from shop.app import app

INVOICES = [
    {"due": "2030-01-05", "cents": [1200, 300]},
    {"due": "2030-01-06", "cents": []},
    {"due": "2030-01-07", "cents": [800]},
    {"due": "2030-01-10", "cents": [500], "is_deposit": True},
]


def main() -> None:
    with TestClient(app) as client:
        for invoice in INVOICES:
            client.post("/invoices", json=invoice).raise_for_status()
        for query in "page=1", "page=2", "only_deposits=true":
            print(query, client.get(f"/overdue?today=2030-01-10&{query}").text)


if __name__ == "__main__":
    main()
