<?php
// Uses the recipe's model. recipes.py describes the protocol.

use App\Models\ShortLink;
use Illuminate\Http\Request;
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

function follow(string $code): array
{
    $request = Request::create('/' . rawurlencode($code));
    $request->headers->set('Accept', 'application/json');
    app()->instance('request', $request);
    $response = app('router')->dispatch($request);
    return [$response->getStatusCode(), $response->headers->get('Location')];
}

require 'routes/web.php';

while (($line = fgets(STDIN)) !== false) {
    [$action, $code, $fields] = json_decode($line, true);
    $answer = match ($action) {
        'create' => save(new ShortLink(), $fields),
        'edit' => save(ShortLink::findLink($code), $fields),
        'find' => ShortLink::findLink($code)?->only('code', 'url'),
        'follow' => follow($code),
    };
    echo json_encode($answer), "\n";
}
