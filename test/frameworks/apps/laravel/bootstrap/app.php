<?php

use Illuminate\Contracts;
use Illuminate\Foundation;

require 'Illuminate/autoload.php';

$app = new Foundation\Application(dirname(__DIR__));
$app->singleton(Contracts\Console\Kernel::class, Foundation\Console\Kernel::class);
$app->singleton(Contracts\Debug\ExceptionHandler::class, Foundation\Exceptions\Handler::class);
require $app->path('Models/ShortLink.php');
return $app;
