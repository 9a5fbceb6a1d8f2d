"""Trains a small network to guess what a player of a given rating will play. It needs PyTorch.

python examples/human_moves.py train lichess.pgn.zst human.pt
python examples/human_moves.py play human.pt

The second command is a UCI engine, whose option `rating` says whom it imitates.
"""

import argparse

import torch
from torch import nn
from torch.utils.data import DataLoader

import chesscore as chess
from chesscore import batch, search

WIDTH = 32


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.entry = nn.Conv2d(batch.PLANES, WIDTH, 3, padding=1)
        self.skill = nn.Linear(1, WIDTH)
        self.body = nn.Sequential(
            nn.ReLU(), nn.Conv2d(WIDTH, WIDTH, 3, padding=1), nn.ReLU(), nn.Conv2d(WIDTH, 73, 1)
        )

    def forward(self, planes, masks, rating):
        """Logits for the actions, which are -inf for those that are illegal."""
        planes = planes.float().clamp(max=1)  # the half-move clock would drown the rest
        skill = self.skill((rating[:, None] - 1500) / 500)
        kinds = self.body(self.entry(planes) + skill[:, :, None, None])
        logits = kinds.permute(0, 3, 2, 1).flatten(1)  # actions run by file, rank and kind
        return logits.masked_fill(~masks, -torch.inf)


def batches(games, split):
    # A missing rating or clock fails its test, so no NaN reaches the network.
    keep = "rating>0 and clock>=30"
    loader = batch.Loader(games, 128, fields=["rating"], keep=keep, split=split)
    return DataLoader(loader, num_workers=1)


def train(games, weights, epochs):
    torch.manual_seed(0)
    network = Network()
    optimizer = torch.optim.Adam(network.parameters(), 0.005)
    lessons, tests = batches(games, (0, 0.9)), batches(games, (0.9, 1))
    for epoch in range(1, epochs + 1):
        for planes, masks, actions, _, rating in lessons:
            optimizer.zero_grad()
            nn.functional.cross_entropy(network(planes, masks, rating), actions).backward()
            optimizer.step()
        right = by_chance = count = 0
        with torch.no_grad():
            for planes, masks, actions, _, rating in tests:
                right += int((network(planes, masks, rating).argmax(1) == actions).sum())
                by_chance += float((1 / masks.sum(1)).sum())
                count += len(actions)
        if not count:
            raise SystemExit(f"{games} has too few games with ratings and clocks")
        print(
            f"Epoch {epoch}: {right / count:.1%} of {count:,} moves guessed in other games, "
            f"and {by_chance / count:.1%} by chance"
        )
        torch.save(network.state_dict(), weights)


def play(weights):
    network = Network()
    network.load_state_dict(torch.load(weights))

    class Human:
        def __init__(self, rating=1500):
            self.rating = torch.tensor([float(rating)])

        @torch.no_grad()
        def choose(self, board: chess.Board, turn: search.Turn) -> chess.Move:
            planes = torch.from_numpy(batch.Boards.from_boards([board]).planes(relative=True))
            masks = torch.zeros(1, batch.ACTIONS, dtype=torch.bool)
            masks[0, [batch.move_to_index(move, board) for move in turn.root_moves]] = True
            return batch.index_to_move(int(network(planes, masks, self.rating).argmax()), board)

    search.serve_uci(Human)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(dest="command", required=True)
    training = commands.add_parser("train")
    training.add_argument("games")
    training.add_argument("weights")
    training.add_argument("--epochs", type=int, default=3)
    commands.add_parser("play").add_argument("weights")
    options = vars(parser.parse_args())
    {"train": train, "play": play}[options.pop("command")](**options)
