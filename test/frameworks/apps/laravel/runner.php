<?php
// Uses the recipe's model. recipes.py describes the protocol.

use App\Models\ShortLink;
use Illuminate\Validation\ValidationException;

function save(ShortLink $link, array $fields): array
{
    try {
        $link->fill($fields)->save();
        return $link->only('code', 'url');
    } catch (ValidationException $error) {
        return ['errors' => array_map(fn ($messages) => $messages[0], $error->errors())];
    }
}

while (($line = fgets(STDIN)) !== false) {
    [$action, $code, $fields] = json_decode($line, true);
    $answer = match ($action) {
        'create' => save(new ShortLink(), $fields),
        'edit' => save(ShortLink::lookup($code), $fields),
        'find' => ShortLink::lookup($code)?->only('code', 'url'),
    };
    echo json_encode($answer), "\n";
}
